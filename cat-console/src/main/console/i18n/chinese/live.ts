export const live = {
  "Call tree": "调用树",
  "No calls in this window": "这段时间内没有调用",
  "No update since {time}. The data below is stale.": "自 {time} 起未收到新数据，以下为旧数据。",
  Pause: "暂停",
  Resources: "资源",
  Resume: "继续",
  "Rows with less traffic not shown: {count}.": "另有 {count} 行调用较少，未显示。",
  "The charts leave out the last {seconds} seconds, whose calls are still arriving.":
    "图表未包含最近 {seconds} 秒，这些调用仍在上报中。",
  "The last {seconds} seconds, updated every second.": "最近 {seconds} 秒，逐秒更新。",
  View: "视图",
};
