export const runtimesettings = {
  "Custom patterns, tried first. {word} matches text without a slash, and * matches any text.":
    "自定义模式，优先匹配。{word} 匹配不含斜杠的文本，* 匹配任意文本。",
  "Ids in names are replaced by placeholders, so that similar names share a row. Changes apply to new data only.":
    "名称中的 ID 会被归并，从而合为一行。修改不影响已统计的数据。",
  "Only editors and administrators can change this.": "只有编辑者和管理员可以修改。",
  "Paths: /order/123 becomes /order/{num}": "路径：/order/123 归并为 /order/{num}",
  Pattern: "模式",
  "Per-service overrides": "按服务单独设置",
  "Remove the saved settings?": "删除已保存的设置？",
  "Remove them": "删除",
  "Reset to the server's configuration": "恢复为服务器配置",
  "Sample rate (%)": "采样率（%）",
  "SQL: literals become question marks": "SQL：字面量替换为问号",
  "The duration, in milliseconds, from which a call counts as slow. Changes apply to new data only.":
    "耗时达到多少毫秒算慢调用。修改不影响已统计的数据。",
  "The server's own configuration then applies. This cannot be undone.": "之后将使用服务器自身的配置。此操作无法撤销。",
  "The share of message trees that clients send in full. Clients aggregate the rest, so totals stay exact.":
    "客户端完整上报的消息树比例。其余由客户端自行汇总，总数依然精确。",
};
