export default {
  reporter: "line",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: { launchOptions: { executablePath: process.env.CHROME_PATH } },
};
