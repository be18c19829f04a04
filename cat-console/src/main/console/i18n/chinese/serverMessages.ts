/** The API's own sentences, which are looked up as they arrive. Each must match the server's text exactly. */
export const serverMessages = {
  "0, or at least 0.0001.": "须为 0，或不小于 0.0001。",
  "a limit is for each caller or for each value, not both.": "不能同时按调用方和按参数值限流。",
  "A password must have from 10 to 256 characters.": "密码须为 10 到 256 个字符。",
  "A sender's name is up to 64 letters, digits, dots, dashes and underscores, and begins with a letter or a digit.":
    "渠道名称最多 64 个字符，可用字母、数字、点、短横线和下划线，并以字母或数字开头。",
  "A token's name is one line of 1 to 100 characters.": "令牌名称须为一行，1 到 100 个字符。",
  "A user name has 1 to 64 letters, digits and . _ @ + -, and begins with a letter or a digit.":
    "用户名由 1 到 64 个字母、数字和 . _ @ + - 组成，并以字母或数字开头。",
  "only a rate or a concurrency can be, and not one for each caller or value.":
    "按调用方或按参数值的限流不能由整个服务共享。",
  "The current password is wrong.": "当前密码错误。",
  "The setting host must be a host's name or address, without a port.": "host 须为主机名或地址，不带端口。",
  'The setting mention must be "all", or up to 20 ids with commas between.':
    "mention 须为 all，或最多 20 个以逗号分隔的 ID。",
  "The setting port must be a number from 1 to 65535.": "port 须为 1 到 65535 之间的数字。",
  "The setting security must be starttls, tls or plain.": "security 须为 starttls、tls 或 plain。",
  "The setting url must begin with http:// or https:// and a host, and have no user name or fragment.":
    "url 须以 http:// 或 https:// 加主机名开头，且不含用户名或 # 片段。",
  "The setting url must have no query.": "url 不能带查询参数。",
  "The setting username needs a password.": "填写 username 后还需要 password。",
  "The user name or the password is wrong.": "用户名或密码错误。",
  "they are names, not patterns.": "请填写名称，不能使用通配符。",
  "up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or a digit.":
    "最多 100 个文字、数字、空格、点、连字符或下划线，且以文字或数字开头。",
};
