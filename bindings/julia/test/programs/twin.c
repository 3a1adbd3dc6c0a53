/* The calls that the tests repeat in Julia: twin ROWS COLUMNS COUNT SEED.
 * It reads the files "rows" and "model", and writes one file for each result. */

#include <stdio.h>
#include <stdlib.h>

#include <tercet.h>

static void require(int condition, const char *cause) {
    if (!condition) {
        fprintf(stderr, "twin: %s\n", cause);
        exit(1);
    }
}

static void check(tercet_status status) { require(status == TERCET_OK, tercet_last_error()); }

static size_t read_file(const char *name, void *out, size_t capacity) {
    FILE *file = fopen(name, "rb");
    require(file != NULL, name);
    size_t size = fread(out, 1, capacity, file);
    fclose(file);
    return size;
}

static void write_file(const char *name, const void *data, size_t size) {
    FILE *file = fopen(name, "wb");
    require(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0, name);
}

static void write_bytes(const char *name, tercet_bytes *bytes) {
    write_file(name, tercet_bytes_data(bytes), (size_t)tercet_bytes_size(bytes));
    tercet_bytes_free(bytes);
}

int main(int argc, char **argv) {
    require(argc == 5, "usage: twin ROWS COLUMNS COUNT SEED");
    int64_t rows = atol(argv[1]), columns = atol(argv[2]), count = atol(argv[3]);
    size_t size = (size_t)(rows * columns) * sizeof(double);
    double *data = malloc(size);
    require(data != NULL && read_file("rows", data, size) == size, "too few rows");
    tercet_samples samples = tercet_samples_column_major(data, TERCET_F64, rows, columns);

    tercet_options *options;
    check(tercet_options_new(&options));
    check(tercet_options_set_int(options, "seed", atol(argv[4])));

    tercet_bytes *bytes;
    tercet_tensor *cumulant;
    check(tercet_third_cumulant(&samples, options, &cumulant));
    check(tercet_tensor_save(cumulant, &bytes));
    write_bytes("cumulant", bytes);

    tercet_decomposition *decomposition;
    check(tercet_decompose(cumulant, count, options, &decomposition));
    check(tercet_decomposition_save(decomposition, &bytes));
    write_bytes("decomposition", bytes);

    tercet_mixture *gaussian, *deconvolution, *model;
    check(tercet_fit_gaussian(&samples, count, options, &gaussian));
    check(tercet_mixture_save(gaussian, &bytes));
    write_bytes("gaussian", bytes);

    check(tercet_deconvolve(&samples, count, options, &deconvolution));
    check(tercet_mixture_save(deconvolution, &bytes));
    write_bytes("deconvolution", bytes);

    check(tercet_mixture_load(data, (int64_t)read_file("model", data, size), &model));
    check(tercet_mixture_simulate(model, rows, options, TERCET_COLUMN_MAJOR, data, rows * columns,
                                  NULL, 0));
    write_file("simulated", data, size);

    tercet_mixture_free(model);
    tercet_mixture_free(deconvolution);
    tercet_mixture_free(gaussian);
    tercet_decomposition_free(decomposition);
    tercet_tensor_free(cumulant);
    tercet_options_free(options);
    free(data);
    return 0;
}
