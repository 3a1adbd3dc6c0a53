/* What R can call. */

#include <R_ext/Visibility.h>
#include <string.h>

#include "job.h"

static SEXP version(job *job) {
  check(job, tercet_check_version(TERCET_VERSION_NUMBER));
  return Rf_mkString(tercet_version());
}

static SEXP saved_kind(job *job) {
  SEXP bytes = argument(job, "bytes");
  int32_t kind;
  check(job, tercet_saved_kind(RAW_RO(bytes), XLENGTH(bytes), &kind));
  return Rf_mkString(kind == TERCET_KIND_TENSOR          ? "tensor"
                     : kind == TERCET_KIND_MOMENTS       ? "moments"
                     : kind == TERCET_KIND_DECOMPOSITION ? "decomposition"
                                                         : "mixture");
}

#define JOB(body) {#body, body}

static const struct {
  const char *name;
  job_body *body;
} jobs[] = {
    JOB(labels),          JOB(posteriors),       JOB(log_densities),      JOB(denoise),
    JOB(project),         JOB(simulate),         JOB(fit_gaussian),       JOB(deconvolve),
    JOB(new_mixture),     JOB(load_mixture),     JOB(estimate_errors),    JOB(reorder_mixture),
    JOB(discriminant),    JOB(third_cumulant),   JOB(convert_tensor),     JOB(compose_tensor),
    JOB(contract_tensor), JOB(tensor_norm),      JOB(packed_entries),     JOB(load_tensor),
    JOB(decompose),       JOB(diagonalize),      JOB(load_decomposition), JOB(decomposed_tensor),
    JOB(add_moments),     JOB(match_components), JOB(merge_moments),      JOB(moments_cumulant),
    JOB(load_moments),    JOB(answer),           JOB(saved_kind),         JOB(version),
    JOB(tensor_entries),  JOB(write_file),       JOB(read_file),          JOB(bind_columns),
};

static SEXP run(SEXP name, SEXP arguments) {
  const char *wanted = CHAR(Rf_asChar(name));
  for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
    if (strcmp(jobs[i].name, wanted) == 0) return run_job(jobs[i].body, arguments);
  }
  Rf_error("there is no job \"%s\"", wanted);
}

attribute_visible void R_init_tercet(DllInfo *library) {
  static const R_CallMethodDef routines[] = {
      {"run", (DL_FUNC)run, 2}, {"deferred", (DL_FUNC)deferred, 4}, {NULL, NULL, 0}};
  R_registerRoutines(library, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
  register_deferred(library);
}
