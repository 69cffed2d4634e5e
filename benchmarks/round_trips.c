/* The limit that no arbiter can pass: bare pipe round trips to four bots, with no refereeing.
 * Usage: round_trips BOT COUNT. Prints round trips a second. The caller pins it to one core. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SEATS = 4 };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    static const char ask[] = "ask 1 play 9C,4D,TH 1000 5000\n";
    int to_bot[SEATS][2], from_bot[SEATS][2];
    char answer[256];
    if (argc != 3) return 2;
    long count = atol(argv[2]);

    for (int seat = 0; seat < SEATS; seat++) {
        if (pipe(to_bot[seat]) || pipe(from_bot[seat])) return 1;
        if (fork() == 0) {
            dup2(to_bot[seat][0], 0);
            dup2(from_bot[seat][1], 1);
            execl(argv[1], argv[1], (char *)NULL);
            _exit(127);
        }
        close(from_bot[seat][1]);
    }
    double start = seconds();
    for (long trip = 0; trip < count; trip++) {
        int seat = trip % SEATS;
        if (write(to_bot[seat][1], ask, sizeof ask - 1) <= 0) return 1;
        if (read(from_bot[seat][0], answer, sizeof answer) <= 0) return 1;
    }
    printf("%.0f\n", count / (seconds() - start));

    for (int seat = 0; seat < SEATS; seat++) {
        if (write(to_bot[seat][1], "quit\n", 5) <= 0) return 1;
        wait(NULL);
    }
    return 0;
}
