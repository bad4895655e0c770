<script setup>
import { applyCoupon } from "./coupon.js";
import Total from "./Total.vue";

defineProps({ owner: String, apiToken: String });
</script>

<template>
  <section>
    <h1>{{ owner }}'s cart</h1>
    <Total :amount="1500" currency="NOK" />
    <button type="button" @click="applyCoupon({})">Apply coupon</button>
  </section>
</template>
