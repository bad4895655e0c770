<script>
  let { amount, currency } = $props();
</script>

<p>
  <span id="total" class="total">{amount} {currency}</span>
</p>

<style>
  .total {
    color: rgb(200, 0, 0);
  }
</style>
