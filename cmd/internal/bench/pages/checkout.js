// Sends the order, and confirms it after a timer of 100 ms.
const form = document.forms[0];
form.addEventListener("submit", (event) => {
  event.preventDefault();
  fetch("order", { method: "POST", body: JSON.stringify(Object.fromEntries(new FormData(form))) });
  setTimeout(() => {
    document.getElementById("outcome")?.replaceChildren("Order placed");
    document.getElementById("receipt")?.removeAttribute("hidden");
  }, 100);
});
