# A cluster over Distributed.

"""
    Shards(load, processes = workers(); dims = 1, options...) -> Cluster
    Shards(futures; dims = 1, options...) -> Cluster

Rows spread over `Distributed` workers. The `i`th process runs `load(i)` once and keeps the result:
an array, a tuple `(array, weights)`, or [`Blocks`](@ref). `futures` are such results that already
lie on the workers, as from `@spawnat`. Only summaries and a bounded sample of the rows travel.

`options` are those of the workers. Give `threads = 1` where each core has a worker.

```julia
shards = Shards(i -> read_my_rows("part\$i.csv"); threads = 1)
fit_gaussian(shards, 4)
```
"""
function Shards(futures::AbstractVector{Future}; keywords...)::Cluster
    isempty(futures) && throw(ArgumentError("there are no shards, and so no rows"))
    shards, settings = collect(futures), NamedTuple(keywords)
    foreach(shard -> load_package(shard.where), shards)
    foreach(fetch, on_each(check_shard, shards))
    columns = remotecall_fetch(shard_columns, first(shards).where, first(shards), settings)
    return Cluster(request -> map(fetch, on_each(answer_shard, shards, request, settings)), columns)
end

function Shards(
    load::Function, processes::AbstractVector{<:Integer} = Distributed.workers(); keywords...
)::Cluster
    foreach(load_package, processes)
    futures = Future[remotecall(load, process, i) for (i, process) in enumerate(processes)]
    return Shards(futures; keywords...)
end

"Workers that were added after `using Tercet` do not have it yet."
function load_package(process::Integer)::Nothing
    Distributed.remotecall_wait(Base.require, process, Base.PkgId(Tercet))
    return nothing
end

"Starts `job(shard, arguments...)` where each shard lies."
function on_each(job::Function, shards::Vector{Future}, arguments::Any...)::Vector{Future}
    return [remotecall(job, shard.where, shard, arguments...) for shard in shards]
end

function check_shard(shard::Future)::Nothing
    # On the process that holds a future, `fetch` may return its failure instead of throwing it.
    held = fetch(shard)
    held isa Distributed.RemoteException && throw(held.captured)
    return nothing
end

function shard_columns(shard::Future, settings::NamedTuple)::Int
    X, weights = with_weights(fetch(shard))
    return with_rows((rows, _) -> rows.samples.cols, X; weights, settings...)
end

function answer_shard(shard::Future, request::Vector{UInt8}, settings::NamedTuple)::Vector{UInt8}
    X, weights = with_weights(fetch(shard))
    return answer(X, request; weights, progress = false, settings...)
end
