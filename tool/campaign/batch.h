/* Runs the cases of a campaign into a directory, and rechecks such a directory. */
#ifndef CAMPAIGN_BATCH_H
#define CAMPAIGN_BATCH_H

#include "campaign/formats.h"

/* `report` comes with all but its counts and cases, which this adds. False, after saying why, if the campaign
 * could not be saved or was interrupted. */
bool batch_run(Report *report, const Repertoire *repertoire, const char *directory, unsigned jobs);

/* What a person wants to know of a batch that has run. */
const char *batch_summary(const Report *report, const char *directory);

/* Its report; or NULL, after saying what does not hold. */
const Report *batch_verify(const char *directory);

/* Whether the reports are all the shards of one campaign, each once. Says what is wrong if not. */
bool batch_verify_shards(const Report *const *reports, Names directories);

#endif
