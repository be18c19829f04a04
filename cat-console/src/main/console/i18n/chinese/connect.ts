export const connect = {
  "A CAT client": "CAT 客户端",
  "Add a client": "添加客户端",
  "CAT clients cannot send the ingest token, so they are rejected. List their networks in cat-networks.":
    "CAT 客户端无法发送上报令牌，因此会被拒绝。请在 cat-networks 中列出它们所在的网段。",
  "CAT clients work unchanged. Put this server's address in their client.xml, and restart the application.":
    "CAT 客户端无需改动。在 client.xml 中填入本服务器的地址，然后重启应用。",
  "Catamount's Java client": "Catamount Java 客户端",
  Client: "客户端",
  Command: "命令",
  "For an application on another machine, start this server with --host 0.0.0.0.":
    "若应用在其他机器上，请用 --host 0.0.0.0 启动本服务器。",
  "If the certificate is from a private CA, set {variable} to the CA's PEM file.":
    "如果证书由你自己的 CA 签发，请将 {variable} 设为该 CA 的 PEM 文件。",
  "Message trees refused by the server: {count}.": "服务器已拒收 {count} 棵消息树。",
  "No new service yet. {count} are reporting, among them {services}.":
    "还没有新服务。{count} 个服务正在上报，包括 {services}。",
  "Replace {token} with this server's ingest-token.": "请将 {token} 替换为本服务器的 ingest-token。",
  "Reports appear within a second of its first request.": "应用处理第一个请求后，一秒内即有报表。",
  "Run it with the jar from the server's client folder.": "用服务器 client 目录中的 jar 运行它。",
  "Save this as Hello.java. It starts a client, and times one request.":
    "将以下代码保存为 Hello.java。它会启动客户端并记录一个请求。",
  "See all clients": "查看所有客户端",
  "See why": "查看原因",
  "Set these variables, and start the application with any OpenTelemetry agent or SDK.":
    "设置这些环境变量，然后用任意 OpenTelemetry 探针或 SDK 启动应用。",
  "They are accepted only from {networks}.": "仅接受来自 {networks} 的连接。",
  "View transactions": "查看事务",
  "Waiting for an application to report…": "正在等待应用上报…",
  "{service} is reporting.": "{service} 已开始上报。",
};
