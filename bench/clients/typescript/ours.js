import { Client } from "sextet";
import { job, measure } from "./measure.js";

const client = await Client.connect(job.url ?? job.command);
await measure((text) => client.callTool("echo", { text }));
await client.close();
