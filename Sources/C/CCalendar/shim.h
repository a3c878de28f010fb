// libc's Gregorian calendar, and nothing else of libc. Both functions are pure.
#include <time.h>

// They work at noon, so that a time zone file with leap seconds cannot move the day.
#define SATCHEL_NOON 43200
#define SATCHEL_DAY 86400

typedef struct {
  long year, month, day;
} satchel_date;

// A month or day that is out of range carries over into the next.
static inline long satchel_days_since_1970(int year, int month, int day) {
  struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day, .tm_hour = 12};
  time_t seconds = timegm(&date);
  return seconds / SATCHEL_DAY - (seconds < 0);
}

static inline satchel_date satchel_date_of(long days_since_1970) {
  time_t seconds = days_since_1970 * SATCHEL_DAY + SATCHEL_NOON;
  struct tm date;
  gmtime_r(&seconds, &date);
  return (satchel_date){date.tm_year + 1900, date.tm_mon + 1, date.tm_mday};
}
