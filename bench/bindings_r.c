/* Lets bindings_r.R run the jobs of binding_jobs.c on R's own memory. */

#include <Rinternals.h>

#include "binding_jobs.c"

static inputs current;
static tercet_mixture *model;
static tercet_tensor *tensor;
static SEXP blocks;

static tercet_samples samples_of(SEXP x) {
    return tercet_samples_column_major(REAL_RO(x), TERCET_F64, nrows(x), ncols(x));
}

/* R has no views of a matrix, so its blocks lie apart. C streams those same blocks. */
static int32_t next_of_blocks(void *context, int64_t number, tercet_samples *out) {
    if (number >= XLENGTH(blocks)) return TERCET_STREAM_END;
    *out = samples_of(VECTOR_ELT(blocks, number));
    return TERCET_STREAM_BLOCK;
}

double streaming_blocks(const inputs *in) {
    tercet_stream stream = {NULL, next_of_blocks};
    tercet_samples samples = tercet_samples_stream(&stream, in->samples.cols);
    return fitted(&samples, in->count);
}

/* R keeps these alive until the next call. */
SEXP prepare(SEXP x, SEXP its_blocks, SEXP saved_model, SEXP saved_tensor, SEXP path) {
    tercet_mixture_free(model);
    tercet_tensor_free(tensor);
    if (tercet_mixture_load(RAW(saved_model), XLENGTH(saved_model), &model) ||
        tercet_tensor_load(RAW(saved_tensor), XLENGTH(saved_tensor), &tensor)) {
        error("%s", tercet_last_error());
    }
    blocks = its_blocks;
    current = (inputs){
        .samples = samples_of(x),
        .count = tercet_mixture_count(model),
        .model = model,
        .tensor = tensor,
        .path = CHAR(asChar(path)),
    };
    return R_NilValue;
}

SEXP run_in_c(SEXP address) {
    double (*job)(const inputs *) = (double (*)(const inputs *))R_ExternalPtrAddrFn(address);
    return ScalarReal(job(&current));
}
