import type { Phrase } from "../i18n/translate";

/** The API's complaints that speak of its own fields, or to the author of a file, reworded for a form. */
export const COMPLAINTS: Record<string, Phrase> = {
  '"minutes" needs two or more of them, each taken apart.':
    "This needs two or more minutes, and the aggregation “Every minute”.",
  "a count cannot fall by over 100%.": "A count cannot fall by over 100%.",
  "a silence ends after it starts, in the future, and within a year.":
    "The end must be after the start, in the future, and within a year.",
  "a whole number. Only a paced rate that is not shared can be a fraction.":
    "Enter a whole number. Only a paced rate that is not shared can be a fraction.",
  "allow and deny need them, and no other kind takes them.": "Name at least one caller.",
  "an SLO is about one domain.": "An SLO must name one service.",
  "give a name such as Asia/Shanghai, or an offset such as +05:30.":
    "Enter a name such as Asia/Shanghai, or an offset such as +05:30.",
  "give at least one.": "There must be at least one.",
  "give exactly one of atLeast, atMost, risePercent, fallPercent, riseBy, fallBy and unseenDays.": "Enter a threshold.",
  "give its type too.": "Enter the transaction's type too.",
  "give one name, or judge them apart with per; unlike figures cannot be summed.":
    "Enter one name, or evaluate each name separately. Different metrics cannot be summed.",
  "it is for the count of exceptions, with name in per.":
    "This applies only to the count of exceptions, with each name evaluated separately.",
  "it would hide the very fall that this looks for.": "This would hide the drop that the rule is meant to detect.",
  "must be a whole number.": "Enter a whole number.",
  "must be a whole number of at most 32 bits.": "This number is too large.",
  "must be a whole number of at most 64 bits.": "This number is too large.",
  "up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or a digit.":
    "Use up to 100 letters, digits, spaces, dots, dashes and underscores, and start with a letter or a digit.",
  "without a resource it can only be URL or Service.": "Name a transaction too, or make the type URL or Service.",
  "write them as 09:00-18:00.": "Write them as 09:00-18:00.",
};
