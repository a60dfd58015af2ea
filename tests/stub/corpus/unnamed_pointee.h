/* Pointers to types that have no name of their own. */
typedef struct { int width; const char *title; } unp_image, *unp_image_pointer;
typedef const struct { int height; } *unp_only_pointer;
typedef struct { int depth; } unp_array[1], **unp_twice;
typedef enum { UNP_A, UNP_B } *unp_enum_pointer;
int unp_read(unp_image_pointer image, unp_only_pointer other);
int unp_rest(unp_array array, unp_twice twice, unp_enum_pointer choice);
