/^#/w comments.out
/^[0-9]/w items.out
