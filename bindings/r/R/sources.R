# Rows that are not all in this process's memory: streams, and shards on workers.

row_stream <- function(next_block, columns = NULL) {
  next_block <- match.fun(next_block)
  if (is.null(columns)) {
    first <- next_block(1)
    if (is.null(first)) refuse("the stream has no blocks", kind = "too_few_rows")
    columns <- part_rows(first, memory_rows)[c("d", "names")]
  } else {
    columns <- as_columns(columns)
  }
  structure(
    c(columns, next_block = block_reader(next_block, columns$names)),
    class = "tercet_rows"
  )
}

block_reader <- function(next_block, names) {
  force(next_block)
  force(names)
  function(number) {
    block <- next_block(number)
    if (is_plain_matrix(block) && identical(dimnames(block)[[2L]], names)) {
      list(values = block, d = dim(block)[2L]) # The usual block, without the checks of other kinds.
    } else if (!is.null(block)) {
      part_rows(block, memory_rows, names)
    }
  }
}

is_plain_matrix <- function(x) {
  is.double(x) && is.matrix(x) && !is.object(x)
}

# A block or a shard is rows, or `list(x = rows, weights = weights)`.
part_rows <- function(part, read, wanted = NULL) {
  if (is.list(part) && !is.object(part)) {
    if (is.null(part[["x"]]) || !all(names(part) %in% c("x", "weights"))) {
      refuse("a block or shard that is a list must have the elements `x` and `weights`")
    }
    return(read(part[["x"]], part[["weights"]], wanted))
  }
  read(part, NULL, wanted)
}

row_workers <- function(ask, columns) {
  ask <- match.fun(ask)
  checked_ask <- function(request) {
    replies <- ask(request)
    if (!is.list(replies) || !all(vapply(replies, is.raw, NA))) {
      refuse("`ask` must return a list of raw vectors, one from each worker")
    }
    replies
  }
  structure(c(as_columns(columns), ask = checked_ask), class = "tercet_rows")
}

answer_request <- function(x, request, weights = NULL, ...) {
  answer(as_rows(x, weights), request, as_options(list(...)))
}

answer <- function(rows, request, options) {
  if (!is.raw(request)) refuse("`request` must be a raw vector, but is ", kind_of(request))
  run("answer", list(rows = rows, request = request, options = options))
}

# On a worker: its shard of each set of rows, by key.
shards <- new.env(parent = emptyenv())

# Gives a text that this process has not given before.
new_key <- local({
  issued <- 0
  function() {
    issued <<- issued + 1
    paste(Sys.getpid(), issued)
  }
})

row_cluster <- function(cluster, x, weights = NULL, threads = 1) {
  if (!inherits(cluster, "cluster")) refuse("`cluster` must come from parallel::makeCluster()")
  options <- as_options(list(threads = threads, progress = FALSE))
  parts <- worker_parts(x, weights, length(cluster))
  parallel::clusterCall(cluster, loadNamespace, "tercet")
  key <- new_key()
  columns <- parallel::clusterMap(cluster, keep_shard, parts, seq_along(cluster), key)
  rows <- row_workers(cluster_asker(cluster, key, options), columns[[1L]])
  rows[c("cluster", "key")] <- list(cluster, key)
  class(rows) <- c("tercet_cluster_rows", class(rows))
  odd <- Position(function(own) !identical(own, columns[[1L]]), columns)
  if (!is.na(odd)) {
    close(rows)
    refuse("the columns on worker ", odd, " differ from those on worker 1")
  }
  rows
}

# What each worker is sent: its shard, or the function that makes it.
worker_parts <- function(x, weights, workers) {
  if (!is.function(x) && (!is.list(x) || is.object(x))) {
    rows <- memory_rows(x, weights)
    ends <- round(seq(0, rows$n, length.out = workers + 1L))
    return(lapply(seq_len(workers), function(worker) {
      own <- ends[worker] + seq_len(ends[worker + 1L] - ends[worker])
      list(x = rows_matrix(rows, own), weights = rows$weights[own])
    }))
  }
  if (!is.null(weights)) refuse("with shards or a function, each shard brings its own weights")
  if (is.function(x)) {
    return(rep(list(x), workers))
  }
  if (length(x) != workers) {
    refuse("there are ", counted(length(x), "shard"), " for ", counted(workers, "worker"))
  }
  x
}

cluster_asker <- function(cluster, key, options) {
  force(cluster)
  force(key)
  force(options)
  function(request) {
    ticket <- new_key()
    replies <- parallel::clusterCall(cluster, answer_from_shard, key, request, options, ticket)
    lapply(replies, function(reply) {
      # `parallel` leaves the replies to an interrupted call unread, and takes them for the next.
      if (!is.list(reply) || !identical(reply$ticket, ticket)) {
        refuse("the cluster answered an earlier call: start a new one", kind = "source_failed")
      }
      reply$bytes
    })
  }
}

close.tercet_cluster_rows <- function(con, ...) {
  parallel::clusterCall(con$cluster, drop_shard, con$key)
  invisible()
}

# These three run on the workers.

keep_shard <- function(part, worker, key) {
  rows <- shards[[key]] <- part_rows(if (is.function(part)) part(worker) else part, as_rows)
  if (is.null(rows$names)) rows$d else rows$names
}

answer_from_shard <- function(key, request, options, ticket) {
  if (is.null(shards[[key]])) refuse("this worker no longer holds the rows")
  list(bytes = answer(shards[[key]], request, options), ticket = ticket)
}

drop_shard <- function(key) {
  rm(list = intersect(key, names(shards)), envir = shards)
}
