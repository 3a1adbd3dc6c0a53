/* Fits one mixture to files of raw floats that lie with different MPI ranks, and saves the model.
 * Rank 0 runs the fit. Every rank, 0 included, answers its requests from its own file.
 *
 *   mpicc mpi.c $(pkg-config --cflags --libs tercet) -o mpi
 *   mpirun -n 2 ./mpi gaussian|blind COLUMNS K MODEL FILE0 FILE1
 */
#include <limits.h>
#include <mpi.h>

#include "files.h"

/* In place of a request's size: the fit is over. */
enum { FINISHED = -1 };

static int rank, ranks;

static void fail(const char *cause) {
  fprintf(stderr, "mpi: rank %d: %s\n", rank, cause);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  exit(EXIT_FAILURE);
}

static int message_size(int64_t size) {
  if (size > INT_MAX) fail("a message is too long for MPI");
  return (int)size;
}

static void *allocate(int size) {
  void *memory = malloc((size_t)size);
  if (!memory) fail("out of memory");
  return memory;
}

static int broadcast(int number) {
  MPI_Bcast(&number, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return number;
}

/* Rank 0's side of one request. The replies are taken in the order of the ranks. */
static int32_t ask(void *own_rows, const void *request, int64_t size, tercet_replies *replies) {
  int length = broadcast(message_size(size));
  MPI_Bcast((void *)request, length, MPI_BYTE, 0, MPI_COMM_WORLD);

  tercet_bytes *own;
  check(tercet_answer(own_rows, request, size, NULL, &own));
  check(tercet_replies_add(replies, tercet_bytes_data(own), tercet_bytes_size(own)));
  tercet_bytes_free(own);
  for (int worker = 1; worker < ranks; worker++) {
    MPI_Status status;
    MPI_Probe(worker, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &length);
    void *reply = allocate(length);
    MPI_Recv(reply, length, MPI_BYTE, worker, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    check(tercet_replies_add(replies, reply, length));
    free(reply);
  }
  return 0;
}

/* The other ranks' side. */
static void serve(const tercet_samples *own_rows) {
  for (int length; (length = broadcast(0)) != FINISHED;) {
    void *request = allocate(length);
    MPI_Bcast(request, length, MPI_BYTE, 0, MPI_COMM_WORLD);
    tercet_bytes *reply;
    check(tercet_answer(own_rows, request, length, NULL, &reply));
    MPI_Send(tercet_bytes_data(reply), message_size(tercet_bytes_size(reply)), MPI_BYTE, 0, 0,
             MPI_COMM_WORLD);
    tercet_bytes_free(reply);
    free(request);
  }
}

static int lead(job asked, tercet_samples *own_rows) {
  tercet_cluster cluster = {own_rows, ask};
  tercet_samples all_rows = tercet_samples_cluster(&cluster, asked.columns);
  tercet_mixture *fit;
  tercet_status status = asked.fit(&all_rows, asked.count, NULL, &fit);
  broadcast(FINISHED);
  if (status != TERCET_OK) {
    fprintf(stderr, "mpi: %s\n", tercet_last_error());
    return EXIT_FAILURE;
  }
  report(fit, asked.model_path);
  tercet_mixture_free(fit);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  static reader from;
  int provided, outcome = EXIT_SUCCESS;
  /* The library starts threads, but calls back only on this one. */
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc != 5 + ranks)
    fail("usage: mpi gaussian|blind COLUMNS K MODEL, then one FILE for each rank");
  job asked = read_job(argv + 1);
  from.file = open_file(argv[5 + rank], "rb");
  from.columns = (size_t)asked.columns;

  tercet_stream stream = {&from, read_block};
  tercet_samples own_rows = tercet_samples_stream(&stream, asked.columns);
  if (rank == 0) {
    outcome = lead(asked, &own_rows);
  } else {
    serve(&own_rows);
  }
  fclose(from.file);
  MPI_Finalize();
  return outcome;
}
