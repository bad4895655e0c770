// Checks a HAR file against the HAR 1.2 schema and prints its URLs.
import { readFileSync } from "node:fs";
import validate from "har-validator";

const har = JSON.parse(readFileSync(process.argv[2], "utf8"));
await validate.har(har);
for (const entry of har.log.entries) console.log(entry.request.url);
