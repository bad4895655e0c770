# Every part of format 1. Later releases must read this file as it is.
version: 1
name: Add an order
base: http://localhost:3000
viewport: 1280x720
timeout: 20s
vars: {item: Tyre, quantity: 007}
ignore: [slow init*, GET /api/poll]
steps:
  - flow: sign-in
    vars: {user: bob}
  - navigate: /orders?q=$item
  - type: {target: textbox "Item", text: $item}
  - fill_form:
      - {target: spinbutton "Quantity", value: $quantity}
      - {target: textbox "Price", value: $$1.10}
  - select_option: {target: '#kind', values: [Wet]}
    may_fail: true
  - click: button "Add up" # the total is the point of this flow
    why: See the total
    timeout: 1m
    expect:
      - request: POST /api/total 200
      - url: /orders/*
      - alert: Saved
      - text: Total 1500
      - no_text: Out of stock
      - element: checkbox "${item}s" checked not disabled
      - no_element: dialog "Are you sure?"
      - order: Alpha > Beta
      - download: order-*.pdf
  - evaluate: cart.length
    expect:
      - result: 3
  - expect:
      - text: 3 orders
