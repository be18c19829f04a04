import type { Phrase } from "./translate";

/** The API's complaints that speak of its own fields, or to the author of a file, as a form says them. */
export const COMPLAINTS: Record<string, Phrase> = {
  '"minutes" needs two or more of them, each taken apart.': "This needs two or more minutes, each taken apart.",
  "a count cannot fall by over 100%.": "A count cannot fall by over 100%.",
  "a silence ends after it starts, in the future, and within a year.":
    "A silence ends after it starts, in the future, and within a year.",
  "a whole number. Only a paced rate that is not shared can be a fraction.":
    "Enter a whole number. Only a paced rate that is not shared can be a fraction.",
  "allow and deny need them, and no other kind takes them.": "Name at least one caller.",
  "an SLO is about one domain.": "An SLO is about one service.",
  "give a name such as Asia/Shanghai, or an offset such as +05:30.":
    "Give a name such as Asia/Shanghai, or an offset such as +05:30.",
  "give at least one.": "There must be at least one.",
  "give exactly one of atLeast, atMost, risePercent, fallPercent, riseBy, fallBy and unseenDays.": "Enter a threshold.",
  "give its type too.": "Give its type too.",
  "give one name, or judge them apart with per; unlike figures cannot be summed.":
    "Give one name, or judge each name apart. Unlike figures cannot be added up.",
  "it is for the count of exceptions, with name in per.":
    "This is for the count of exceptions, with each name judged apart.",
  "it would hide the very fall that this looks for.": "This would hide the very fall that the rule looks for.",
  "must be a whole number.": "Enter a whole number.",
  "must be a whole number of at most 32 bits.": "This number is too large.",
  "must be a whole number of at most 64 bits.": "This number is too large.",
  "up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or a digit.":
    "Use up to 100 letters, digits, spaces, dots, dashes and underscores, and start with a letter or a digit.",
  "without a resource it can only be URL or Service.": "Name a transaction too, or make the type URL or Service.",
  "write them as 09:00-18:00.": "Write them as 09:00-18:00.",
};
