<script>
  import { applyCoupon } from "./coupon.js";
  import Total from "./Total.svelte";

  let { owner } = $props();
</script>

<section>
  <h1>{owner}'s cart</h1>
  <Total amount={1500} currency="NOK" />
  <button type="button" onclick={() => applyCoupon({})}>Apply coupon</button>
</section>
