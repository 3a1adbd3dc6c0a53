# The progress bar: one line, drawn once the work has lasted a while, and erased when it ends.

"Shorter work is over before a bar could be read."
const BAR_DELAY_SECONDS = 0.5
const BAR_REDRAW_SECONDS = 0.1
const BAR_WIDTH = 30
const ERASE_LINE = "\r\e[K"

mutable struct ProgressBar
    const io::IO
    due::Float64
    drawn::Bool
end

ProgressBar(io::IO) = ProgressBar(io, time() + BAR_DELAY_SECONDS, false)

"Calls that run at the same time would draw over each other, so the first one has the line."
const LINE_TAKEN = Threads.Atomic{Bool}(false)

function (bar::ProgressBar)(share::Float64, stage::String)::Nothing
    time() < bar.due && return nothing
    bar.due = time() + BAR_REDRAW_SECONDS
    bar.drawn = bar.drawn || !Threads.atomic_xchg!(LINE_TAKEN, true)
    bar.drawn || return nothing
    filled = rpad("━"^floor(Int, share * BAR_WIDTH), BAR_WIDTH, '·')
    line = "$filled $(lpad(floor(Int, 100 * share), 3))% $stage"
    # A line that wraps could not be erased.
    print(bar.io, ERASE_LINE * first(line, max(displaysize(bar.io)[2] - 1, 0)))
    flush(bar.io)
    return nothing
end

function erase(bar::ProgressBar)::Nothing
    bar.drawn || return nothing
    LINE_TAKEN[] = false
    print(bar.io, ERASE_LINE)
    return nothing
end

"What the keyword `progress` asks to be called with the share and the stage, or `nothing`."
function reporter_for(progress::Any)::Any
    progress === nothing && (progress = isinteractive() && stderr isa Base.TTY)
    progress isa Bool && return progress ? ProgressBar(stderr) : nothing
    progress isa IO && return ProgressBar(progress)
    applicable(progress, 0.0, "") && return progress
    throw(ArgumentError("progress must be a Bool, an IO, or a function of a share and a stage"))
end
