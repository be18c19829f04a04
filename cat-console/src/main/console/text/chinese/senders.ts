/** Phrases of the senders' page. */
export const senders = {
  "A new secret": "新的密钥",
  "A sender's name is up to 64 letters, digits, dots, dashes and underscores, and begins with a letter or a digit.":
    "渠道名称最多 64 个字符，可用字母、数字、点、短横线和下划线，并以字母或数字开头。",
  "A stored secret is never sent to a new address.": "已保存的密钥不会发往新的地址。",
  "Enter it again": "请重新输入",
  "Notifications link to {url}": "通知中的链接指向 {url}",
  "Remove the stored {name}": "删除已保存的 {name}",
  "Stored secrets, version {version}": "已保存的密钥，版本 {version}",
  "The setting host must be a host's name or address, without a port.": "host 须为主机名或地址，不带端口。",
  'The setting mention must be "all", or up to 20 ids with commas between.':
    "mention 须为 all，或最多 20 个以逗号分隔的 ID。",
  "The setting port must be a number from 1 to 65535.": "port 须为 1 到 65535 之间的数字。",
  "The setting security must be starttls, tls or plain.": "security 须为 starttls、tls 或 plain。",
  "The setting url must begin with http:// or https:// and a host, and have no user name or fragment.":
    "url 须以 http:// 或 https:// 加主机名开头，且不含用户名或 # 片段。",
  "The setting url must have no query.": "url 不能带查询参数。",
  "The setting username needs a password.": "填写 username 后还需要 password。",
  "Will be removed": "将被删除",
  "Add a sender": "添加渠道",
  "Each has its own backlog, so a dead one delays no other.": "每个渠道有独立的积压队列，互不影响。",
  "No sender yet": "还没有通知渠道",
  "Send a test": "发送测试",
  Unchanged: "保持不变",
  "Until there is one, alerts show only here.": "添加之前，告警只在这里显示。",
  "{name} took the test message.": "{name} 已收到测试消息。",
};
