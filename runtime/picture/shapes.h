/* What joins the moments of a timeline. */
#ifndef TK_PICTURE_SHAPES_H
#define TK_PICTURE_SHAPES_H

#include "picture/layout.h"

/* An SVG element that lies behind the rows. The page's style gives it its colours. */
void tk_draw_shapes(const tk_picture *picture, const tk_layout *layout, tk_text *into);

#endif
