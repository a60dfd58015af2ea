/* Sets that hold many entries cheaply, in growing.c. $FAULT plants a fault. */
#include <stdbool.h>

//testkit:interface Crowd model=set
typedef struct Crowd Crowd;

Crowd *crowd_new(void);                          //testkit:subject tree
void crowd_free(Crowd *crowd);                   //testkit:op free
bool crowd_add(Crowd *crowd, int id);            //testkit:op add
bool crowd_has(const Crowd *crowd, int id);      //testkit:op has
unsigned long crowd_version(const Crowd *crowd); //testkit:monotonic
//testkit:monotonic
unsigned long crowd_enrol(Crowd *crowd);

//testkit:interface Roll model=set
typedef struct Roll Roll;

Roll *roll_new(void);                    //testkit:subject array
void roll_free(Roll *roll);              //testkit:op free
int roll_add(Roll *roll, int id);        //testkit:op add; status ok=0 exists=1 nomem=2
bool roll_has(const Roll *roll, int id); //testkit:op has
