import { Frame } from "./bower_components/frame.js";
import { applyCoupon } from "./coupon.js";
import { Total } from "./Total.jsx";

export function Cart({ owner }) {
  return (
    <section>
      <h1>{owner}'s cart</h1>
      <Frame>{() => <Total amount={1500} currency="NOK" />}</Frame>
      <button type="button" onClick={() => applyCoupon({})}>
        Apply coupon
      </button>
    </section>
  );
}
