/** Phrases of the lists of alerts and an alert's page. */
export const alerts = {
  Acknowledge: "确认",
  "End it without a recovery? It fires again if it breaches.": "不等恢复就结束此告警？再次越限时会重新触发。",
  "Every minute before {time} has been judged.": "{time} 之前的每一分钟均已评估。",
  "Firing and pending": "告警中与待触发",
  "Its latest minute could not be judged: {why}.": "最近一分钟无法评估：{why}。",
  "its rule cannot be judged": "其规则无法评估",
  Lapsed: "已失效",
  "More rules that cannot be judged: {count}": "另有 {count} 条规则无法评估",
  "No alert is firing": "当前没有告警",
  "Nobody was told": "未通知任何人",
  "Nobody was told of {count}": "其中 {count} 条未通知任何人",
  "Nobody was told: no route took this alert, or there was no sender.":
    "未通知任何人：没有路由匹配此告警，或没有通知渠道。",
  "Open the chart": "查看图表",
  "The rule {rule} cannot be judged in {where}: {why}": "规则 {rule} 在 {where} 无法评估：{why}",
  "The rules have not been judged for the latest minutes.": "最近几分钟尚未评估。",
  "Values judged: {values}": "评估的数值：{values}",
};
