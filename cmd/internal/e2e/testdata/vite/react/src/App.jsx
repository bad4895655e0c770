import { Cart } from "./Cart.jsx";

export function App() {
  return <Cart owner="Ada" apiToken="tok-4f9a1c7e2b" />;
}
