/* Which moments of a picture belong together, and where each goes. A moment is a row, and a lane a column. */
#ifndef TK_PICTURE_LAYOUT_H
#define TK_PICTURE_LAYOUT_H

#include "picture/picture.h"

#define TK_NO_ROW SIZE_MAX

#define TK_UNRECEIVED " (not received)" /* follows the text of such a message */

enum { TK_MOST_DEPTH = 8 };
enum { TK_ROW_HEIGHT = 22, TK_INDENT = 10, TK_LANE_MARGIN = 14 }; /* in pixels */

typedef struct tk_row {
    size_t lane;    /* a valid one */
    size_t partner; /* what opened this; for an opener, what first closed it; or TK_NO_ROW */
    size_t last;    /* for the start of a call or a window, the row that it is drawn to */
    unsigned depth; /* how many calls of its lane surround it, up to TK_MOST_DEPTH */
    bool is_lost;   /* a message that has a link and was not received */
    bool is_blamed; /* the start or end of a call that is part of the violation */
} tk_row;

typedef struct tk_column {
    const char *name;
    size_t left, width; /* in pixels */
} tk_column;

typedef struct tk_layout {
    tk_row *rows;
    tk_column *columns; /* the picture's lanes, and one more if a moment is in none of those */
    size_t column_count;
    size_t width; /* of all columns */
} tk_layout;

tk_layout tk_layout_of(const tk_picture *picture);
void tk_layout_free(tk_layout *layout);

#endif
