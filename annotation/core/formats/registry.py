"""Every format. A new one is a file and a line here."""

from annotation.core.formats import native, prm800k, search_and_learn, table, trl

# The first that knows a record has it, so the looser ones come last. What none of them knows is read as a table.
DETECTED = (
    prm800k.READER,
    search_and_learn.READER,
    trl.READER,
    native.READER,
)

READERS = {reader.name: reader for reader in (*DETECTED, table.READER)}

WRITERS = {
    writer.name: writer
    for writer in (
        native.WRITER,
        prm800k.WRITER,
        trl.WRITER,
    )
}
