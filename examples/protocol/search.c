/* A (1+10) evolution strategy that speaks evoref's protocol.
 *
 *     cc -O2 -o search search.c -lm
 *     evoref run -o exec:./search -p ravber2025/f9 --runs 5 --budget 2000
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHILDREN = 10 };

static void send(const char *word, const double *numbers, size_t count) {
    printf("\n%s %s ", getenv("EVOREF_MARKER"), word);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        printf("%016" PRIx64, bits);
    }
    printf("\n");
    fflush(stdout);
}

static void receive(double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        if (scanf("%16" SCNx64, &bits) != 1) exit(0); /* "stop", or the end of input */
        memcpy(&numbers[i], &bits, sizeof bits);
    }
}

int main(void) {
    double header[6];
    send("task", NULL, 0);
    receive(header, 6);
    size_t dim = header[0], n_ineq = header[1], width = 1 + n_ineq + (size_t)header[2];
    double tolerance = header[5];
    srand((unsigned)header[4]);

    double *lower = calloc(2 * dim, sizeof(double)), *upper = lower + dim;
    double *best = calloc(dim, sizeof(double)), *x = calloc(CHILDREN * dim, sizeof(double));
    double *values = calloc(CHILDREN * width, sizeof(double));
    receive(lower, 2 * dim);
    for (size_t j = 0; j < dim; j++) best[j] = (lower[j] + upper[j]) / 2;
    double best_f = INFINITY, best_violation = INFINITY, step = 0.5;

    for (;;) {
        for (size_t i = 0; i < CHILDREN * dim; i++) {
            size_t j = i % dim;
            double move = step * (upper[j] - lower[j]) * (2.0 * rand() / RAND_MAX - 1);
            x[i] = fmin(fmax(best[j] + move, lower[j]), upper[j]);
        }
        send("points", x, CHILDREN * dim);
        receive(values, CHILDREN * width);

        int improved = 0;
        for (size_t i = 0; i < CHILDREN; i++) {
            double *row = values + i * width, violation = 0;
            for (size_t k = 1; k < width; k++)
                violation += fmax(k <= n_ineq ? row[k] : fabs(row[k]) - tolerance, 0);
            if (violation < best_violation || (violation == best_violation && row[0] < best_f)) {
                memcpy(best, x + i * dim, dim * sizeof(double));
                best_f = row[0], best_violation = violation, improved = 1;
            }
        }
        step = fmin(step * (improved ? 1.2 : 0.8), 0.5);
    }
}
