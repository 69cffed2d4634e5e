/* A bot that answers at once, and whose strength is its argument: the percentage of its moves that
   it makes at random. For the others it takes the first option, so it bids only when it must.
   A second argument makes it compute for that many milliseconds before each move. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(int count, char **arguments) {
    static char line[65536];
    int percent = count > 1 ? atoi(arguments[1]) : 0;
    srand(percent);
    while (fgets(line, sizeof line, stdin)) {
        if (strncmp(line, "ask ", 4) == 0) {
            char *id = strtok(line + 4, " ");
            strtok(NULL, " ");
            char *move = strtok(strtok(NULL, " \n"), ","), *other;
            clock_t until = count > 2 ? clock() + atol(arguments[2]) * CLOCKS_PER_SEC / 1000 : 0;
            while (until && clock() < until) {
            }
            if (rand() % 100 < percent)
                for (int seen = 2; (other = strtok(NULL, ",")); seen++)
                    if (rand() % seen == 0) move = other;
            printf("move %s %s\n", id, move);
            fflush(stdout);
        } else if (strncmp(line, "hello", 5) == 0) {
            puts("ready");
            fflush(stdout);
        } else if (strncmp(line, "quit", 4) == 0) {
            break;
        }
    }
    return 0;
}
