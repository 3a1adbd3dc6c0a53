/* The jobs of bindings_julia.jl as a C program would run them. Each returns one number of its
 * result, for comparison, or NaN if it fails. `path` is a scratch file. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tercet.h>

typedef struct {
    tercet_samples samples;
    int64_t count;
    int64_t block_rows;
    const tercet_mixture *model;
    const tercet_tensor *tensor;
    const char *path;
} inputs;

static double first_entry(tercet_tensor *tensor) {
    double entry = NAN;
    tercet_tensor_get(tensor, 0, 0, 0, &entry);
    tercet_tensor_free(tensor);
    return entry;
}

static double first_of(tercet_status (*read)(const tercet_mixture *, double *, int64_t),
                       tercet_mixture *fit) {
    double values[1024] = {NAN};
    read(fit, values, 1024);
    tercet_mixture_free(fit);
    return values[0];
}

double cumulant(const inputs *in) {
    tercet_tensor *tensor = NULL;
    tercet_third_cumulant(&in->samples, NULL, &tensor);
    return first_entry(tensor);
}

double decomposition(const inputs *in) {
    tercet_decomposition *result = NULL;
    double weights[1024] = {NAN};
    tercet_decompose(in->tensor, 0, NULL, &result);
    tercet_decomposition_weights(result, weights, 1024);
    tercet_decomposition_free(result);
    return weights[0];
}

double deconvolution(const inputs *in) {
    tercet_mixture *fit = NULL;
    tercet_deconvolve(&in->samples, in->count, NULL, &fit);
    return first_of(tercet_mixture_weights, fit);
}

static double fitted(const tercet_samples *samples, int64_t count) {
    tercet_mixture *fit = NULL;
    tercet_fit_gaussian(samples, count, NULL, &fit);
    return first_of(tercet_mixture_weights, fit);
}

double gaussian_fit(const inputs *in) { return fitted(&in->samples, in->count); }

double choosing_k(const inputs *in) { return fitted(&in->samples, 0); }

double standard_errors(const inputs *in) {
    tercet_mixture *fit = NULL;
    tercet_mixture_estimate_errors(in->model, &in->samples, NULL, &fit);
    return first_of(tercet_mixture_weight_errors, fit);
}

double labels(const inputs *in) {
    int64_t rows = in->samples.rows;
    int32_t *out = malloc(rows * sizeof *out);
    tercet_status status = tercet_mixture_labels(in->model, &in->samples, NULL, out, rows);
    double last = status == TERCET_OK ? out[rows - 1] + 1 : NAN;
    free(out);
    return last;
}

double posteriors(const inputs *in) {
    int64_t size = in->samples.rows * in->count;
    double *out = malloc(size * sizeof *out);
    tercet_status status =
        tercet_mixture_posteriors(in->model, &in->samples, NULL, TERCET_COLUMN_MAJOR, out, size);
    double last = status == TERCET_OK ? out[size - 1] : NAN;
    free(out);
    return last;
}

static int32_t next_block(void *context, int64_t block, tercet_samples *out) {
    const inputs *in = context;
    int64_t first = block * in->block_rows, left = in->samples.rows - first;
    if (left <= 0) return TERCET_STREAM_END;
    *out = in->samples;
    out->data = (const double *)in->samples.data + first * in->samples.row_stride;
    out->rows = left < in->block_rows ? left : in->block_rows;
    return TERCET_STREAM_BLOCK;
}

double streaming(const inputs *in) {
    tercet_stream stream = {(void *)in, next_block};
    tercet_samples samples = tercet_samples_stream(&stream, in->samples.cols);
    return fitted(&samples, in->count);
}

double saving(const inputs *in) {
    tercet_bytes *bytes = NULL;
    FILE *file;
    if (tercet_tensor_save(in->tensor, &bytes) || !(file = fopen(in->path, "wb"))) return NAN;
    size_t size = fwrite(tercet_bytes_data(bytes), 1, tercet_bytes_size(bytes), file);
    fclose(file);
    tercet_bytes_free(bytes);

    if (!(file = fopen(in->path, "rb"))) return NAN;
    void *buffer = malloc(size);
    tercet_tensor *tensor = NULL;
    tercet_tensor_load(buffer, fread(buffer, 1, size, file), &tensor);
    fclose(file);
    free(buffer);
    double dim = tercet_tensor_dim(tensor);
    tercet_tensor_free(tensor);
    return dim;
}
