version: 1
base: http://localhost:3000
vars:
  user: ada
steps:
  - navigate: /login
  - type: {target: textbox "User", text: $user}
  - type: {target: textbox "Password", text: '{{secret:PASSWORD}}', submit: true}
    expect:
      - text: Hello $user
