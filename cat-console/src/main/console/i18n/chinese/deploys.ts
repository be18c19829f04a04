export const deploys = {
  "a new exception, logged {count} times": "新异常，共记录 {count} 次",
  "A service must give its version as service.version to be noticed.":
    "服务需通过 service.version 上报版本，才能被自动发现。",
  "Announce a change": "登记变更",
  "Bad deploys": "有问题的发布",
  Deploys: "发布",
  "Earlier deploys": "更早的发布",
  "Leave it empty for a change of settings.": "若只是配置变更，请留空。",
  "New versions are noticed by themselves. Each is judged against the one before it, for an hour.":
    "新版本会被自动发现，并在一小时内持续与上一版本对比。",
  "No deploy in this range": "此时段内没有发布",
  "No worse": "未变差",
  "replaces {version}": "替换 {version}",
  "Too early to tell": "尚待观察",
  "Too few calls": "调用太少",
  Worse: "变差",
  "{calls} calls beside {earlier} of the old version": "{calls} 次调用，同期旧版本 {earlier} 次",
  "{calls} calls, and {earlier} before": "{calls} 次调用，此前 {earlier} 次",
};
