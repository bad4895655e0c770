export function applyCoupon(cart) {
  console.warn("applying a coupon");
  return cart.coupon.percent;
}
