/* Fits a mixture to a file of raw floats of any size, in constant memory, and saves the model.
 *
 *   cc stream.c $(pkg-config --cflags --libs tercet) -o stream
 *   ./stream gaussian|blind COLUMNS K MODEL FILE
 */
#include "files.h"

static void fail(const char *cause) {
  fprintf(stderr, "stream: %s\n", cause);
  exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
  static reader from;
  if (argc != 6) fail("usage: stream gaussian|blind COLUMNS K MODEL FILE");
  job asked = read_job(argv + 1);
  from.file = open_file(argv[5], "rb");
  from.columns = (size_t)asked.columns;

  tercet_stream stream = {&from, read_block};
  tercet_samples rows = tercet_samples_stream(&stream, asked.columns);
  tercet_mixture *fit;
  check(asked.fit(&rows, asked.count, NULL, &fit));

  report(fit, asked.model_path);
  printf("passes over the file: %d\n", from.passes);
  tercet_mixture_free(fit);
  fclose(from.file);
  return EXIT_SUCCESS;
}
