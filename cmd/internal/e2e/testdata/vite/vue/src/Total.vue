<script setup>
defineProps({ amount: Number, currency: String });
</script>

<template>
  <p>
    <span id="total" class="total">{{ amount }} {{ currency }}</span>
  </p>
</template>

<style scoped>
.total {
  color: rgb(200, 0, 0);
}
</style>
