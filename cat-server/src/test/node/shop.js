// A service that serves and makes HTTP calls under OpenTelemetry's SDK, which is set up by the standard variables alone.
const { metrics, trace } = require("@opentelemetry/api");
const { OTLPLogExporter } = require("@opentelemetry/exporter-logs-otlp-http");
const { OTLPMetricExporter } = require("@opentelemetry/exporter-metrics-otlp-http");
const { OTLPTraceExporter } = require("@opentelemetry/exporter-trace-otlp-http");
const { HttpInstrumentation } = require("@opentelemetry/instrumentation-http");
const { detectResources, envDetector } = require("@opentelemetry/resources");
const { BatchLogRecordProcessor, LoggerProvider } = require("@opentelemetry/sdk-logs");
const { MeterProvider, PeriodicExportingMetricReader } = require("@opentelemetry/sdk-metrics");
const { BatchSpanProcessor, NodeTracerProvider } = require("@opentelemetry/sdk-trace-node");

const resource = detectResources({ detectors: [envDetector] });
const tracing = new NodeTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
const logging = new LoggerProvider({
  resource,
  processors: [new BatchLogRecordProcessor({ exporter: new OTLPLogExporter() })],
});
const metering = new MeterProvider({
  resource,
  readers: [new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter() })],
});
tracing.register();
new HttpInstrumentation();
metrics.setGlobalMeterProvider(metering);

// Only a module that is loaded after the instrumentation is traced.
const http = require("node:http");

const orders = metrics.getMeter("shop").createCounter("orders");
const server = http.createServer((request, response) => {
  trace.getActiveSpan().setAttribute("http.route", "/order/:id");
  if (request.url.startsWith("/order/3")) {
    logging.getLogger("checkout").emit({ severityText: "ERROR", body: "order 3 is out of stock" });
    response.statusCode = 500;
  } else {
    orders.add(1);
  }
  response.end();
});

server.listen(0, "127.0.0.1", async () => {
  for (const id of [1, 2, 3]) {
    const url = `http://127.0.0.1:${server.address().port}/order/${id}?password=hunter2`;
    await new Promise((done) => http.get(url, { agent: false }, (response) => response.resume().on("end", done)));
  }
  await new Promise((done) => server.close(done));
  for (const provider of [tracing, logging, metering]) {
    await provider.shutdown();
  }
});
