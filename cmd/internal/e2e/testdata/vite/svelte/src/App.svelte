<script>
  import Cart from "./Cart.svelte";
</script>

<Cart owner="Ada" apiToken="tok-4f9a1c7e2b" />
