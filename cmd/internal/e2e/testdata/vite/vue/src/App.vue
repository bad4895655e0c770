<script setup>
import Cart from "./Cart.vue";
</script>

<template>
  <Cart owner="Ada" api-token="tok-4f9a1c7e2b" />
</template>
