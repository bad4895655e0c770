import styles from "./Total.module.css";

export function Total({ amount, currency }) {
  return (
    <p>
      <span id="total" className={styles.total}>
        {amount} {currency}
      </span>
    </p>
  );
}
