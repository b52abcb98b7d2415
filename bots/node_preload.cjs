// Node runs this before a JavaScript bot. It replaces the calls that read /proc, which the sandbox hides.

const os = require("node:os");

// The kernel tells a process only its peak resident size without /proc.
const rss = () => process.resourceUsage().maxRSS * 1024;

process.memoryUsage = () => {
  const heap = require("node:v8").getHeapStatistics();
  const external = heap.external_memory ?? 0;
  return {
    rss: rss(),
    heapTotal: heap.total_heap_size,
    heapUsed: heap.used_heap_size,
    external,
    arrayBuffers: external, // V8 does not count these apart from other memory outside its heap.
  };
};
process.memoryUsage.rss = rss;

// Programs size their pools of workers by the length of this list, which would be empty.
os.cpus = () =>
  Array.from({ length: os.availableParallelism?.() ?? 1 }, () => ({
    model: "unknown",
    speed: 0,
    times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 },
  }));
