/* list.h: a circular, doubly linked list whose links lie in its items. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The head of a list, or an item's place in one. */
typedef struct list_link {
    struct list_link *next, *previous;
} list_link;

static inline void list_init(list_link *head)
{
    head->next = head->previous = head;
}

static inline bool list_is_empty(const list_link *head)
{
    return head->next == head;
}

/* Puts `link` before `place`, which is the end of the list if that is the head. */
static inline void list_insert(list_link *place, list_link *link)
{
    *link = (list_link){place, place->previous};
    link->previous->next = place->previous = link;
}

static inline void list_remove(list_link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

/* The item of type T that has `link` in its `field`. */
#define list_item(link, T, field) ((T *)((char *)(link)-offsetof(T, field)))

static inline void *list_item_at(const list_link *head, list_link *link, size_t offset)
{
    return link == head ? NULL : (char *)link - offset;
}

/* NULL if the list is empty. */
#define list_first(head, T, field) ((T *)list_item_at(head, (head)->next, offsetof(T, field)))

/* `item` points at each item in turn. The body may remove that one. */
#define list_each(item, head, T, field)                                                       \
    for (T *item = list_first(head, T, field), *item##_next;                                  \
         item && (item##_next = list_item_at(head, item->field.next, offsetof(T, field)), 1); \
         item = item##_next)
