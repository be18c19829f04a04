export const map = {
  "5% or more fail": "失败率达 5%",
  "Around {name}": "{name} 的上下游",
  Dependencies: "调用关系",
  "Dependencies, with latency as measured by the caller. Select a node to see only its neighbours.":
    "服务之间的调用关系，耗时以调用方为准。点击节点可只看其上下游。",
  "Failing or slower only": "仅看失败或变慢",
  "Open its report": "查看报表",
  "Showing {shown} of {all} dependencies: failing or slower ones first, then the busiest. The table lists them all.":
    "共 {all} 条连线，图中显示 {shown} 条：异常的优先，其次是最繁忙的。完整列表见下表。",
  "Slower than in the previous range, or 1% or more fail": "比前一时段慢，或失败率达 1%",
  "The map shows calls to other services, databases, caches and queues.":
    "拓扑图展示对其他服务、数据库、缓存和队列的调用。",
  "Thicker lines carry more calls": "越粗越繁忙",
  "Whole map": "完整拓扑",
  "Zoom out": "缩小",
  "{share} fail": "{share} 失败",
  "Queue wait p50": "排队等待 p50",
  "Queue wait p99": "排队等待 p99",
};
