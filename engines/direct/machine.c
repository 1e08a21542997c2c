/* Values are not copied where a view will do, and the memory of an output is traded for that of the
 * caller's column. */
#include "engines/direct/machine.h"

#include "core/memory.h"
#include "engines/direct/operations.h"

#include <pthread.h>

/* What one instruction made of the batch at hand. */
typedef struct {
    fw_column value;     /* a view */
    fw_column *owner;    /* of all that `value` shows, if it may be given away; else NULL */
    fw_column made;      /* the instruction's own memory */
    fw_column *operands; /* views, side by side as a kernel wants them */
    fw_buffer runs;      /* of a FILTER: an fw_range for each stretch of rows that passed */
    void *scratch;       /* of a kernel */
} slot;

/* One thread's memory, kept between batches. */
typedef struct workspace {
    struct workspace *next;
    fw_batch loaded;
    size_t rows; /* that have passed the FILTERs so far */
    slot slots[];
} workspace;

struct fw_machine {
    const fw_program *program;
    const fw_column *loaded;
    fw_session *session;
    pthread_mutex_t lock;
    workspace *idle;
};

fw_machine *fw_machine_create(const fw_program *program, const fw_column *loaded,
                              fw_session *session, fw_error *error)
{
    fw_machine *machine = fw_allocate(1, sizeof *machine, error);
    if (machine) {
        *machine = (fw_machine){.program = program, .loaded = loaded, .session = session};
        pthread_mutex_init(&machine->lock, nullptr);
    }
    return machine;
}

static void destroy_workspace(const fw_program *program, workspace *space)
{
    for (size_t i = 0; i < program->instructions.count; i++) {
        const fw_function *function = program->instructions.items[i].function;
        slot *own = &space->slots[i];
        if (own->scratch && function->free_scratch) {
            function->free_scratch(own->scratch);
        }
        fw_column_free(&own->made);
        fw_buffer_free(&own->runs);
        free(own->operands);
    }
    fw_batch_free(&space->loaded);
    free(space);
}

void fw_machine_destroy(fw_machine *machine)
{
    if (!machine) {
        return;
    }
    while (machine->idle) {
        workspace *space = machine->idle;
        machine->idle = space->next;
        destroy_workspace(machine->program, space);
    }
    pthread_mutex_destroy(&machine->lock);
    free(machine);
}

static workspace *create_workspace(const fw_machine *machine, fw_error *error)
{
    const fw_program *program = machine->program;
    workspace *space =
        fw_allocate(1, sizeof *space + program->instructions.count * sizeof(slot), error);
    bool ok = space && fw_batch_init(&space->loaded, machine->loaded, error);
    for (size_t i = 0; ok && i < program->instructions.count; i++) {
        const fw_instruction *instruction = &program->instructions.items[i];
        slot *own = &space->slots[i];
        own->operands = fw_allocate(instruction->operands.count + 1, sizeof(fw_column), error);
        ok = own->operands && fw_column_init_like(&own->made, instruction->shape, error);
    }
    if (space && !ok) {
        destroy_workspace(program, space);
    }
    return ok ? space : nullptr;
}

static workspace *enter(fw_machine *machine, fw_error *error)
{
    pthread_mutex_lock(&machine->lock);
    workspace *space = machine->idle;
    machine->idle = space ? space->next : nullptr;
    pthread_mutex_unlock(&machine->lock);
    return space ? space : create_workspace(machine, error);
}

static void leave(fw_machine *machine, workspace *space)
{
    pthread_mutex_lock(&machine->lock);
    space->next = machine->idle;
    machine->idle = space;
    pthread_mutex_unlock(&machine->lock);
}

/* Notes which rows pass, and closes up their positions. */
static bool filter(workspace *space, slot *own, fw_error *error)
{
    uint64_t *positions = FW_ITEMS(uint64_t, space->loaded.positions);
    size_t kept = 0;
    fw_buffer_clear(&own->runs);
    for (size_t row = 0; row < space->rows; row++) {
        size_t start = row;
        for (; row < space->rows && fw_truth(own->operands, row) > 0; row++) {
            positions[kept++] = positions[row];
        }
        if (row > start) {
            FW_PUSH(fw_range, &own->runs, {start, row});
        }
    }
    space->rows = kept;
    space->loaded.positions.size = kept * sizeof *positions;
    return fw_buffer_check(&own->runs, error);
}

static void keep(const slot *column, const fw_buffer *runs, slot *own)
{
    const fw_range *run = FW_ITEMS(const fw_range, *runs);
    size_t count = FW_ITEM_COUNT(fw_range, *runs);
    if (count == 1 && run->end - run->start == column->value.length && column->owner) {
        own->owner = column->owner;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        fw_column_append_rows(&own->made, &column->value, run[i].start, run[i].end - run[i].start);
    }
}

static bool call(const fw_machine *machine, const fw_instruction *instruction, size_t rows,
                 slot *own, fw_error *error)
{
    fw_call arguments = {.session = machine->session,
                         .function = instruction->function,
                         .arguments = own->operands,
                         .argument_count = instruction->operands.count,
                         .rows = rows,
                         .scratch = &own->scratch};
    bool ok = rows == 0 || instruction->function->kernel(&arguments, &own->made, error);
    ok = ok && fw_column_check(&own->made, error) &&
         (own->made.length == rows ||
          fw_fail(error, FW_BAD_USAGE, "the function gave %zu rows for %zu", own->made.length,
                  rows));
    return ok || fw_fail_within(error, "%s", instruction->place);
}

/* Sets the value of an instruction that needs no new memory for each batch. False for others. */
static bool show(const fw_instruction *instruction, size_t rows, slot *own)
{
    if (instruction->operation == FW_DO_CONSTANT) {
        fw_operate(instruction, own->operands, rows - FW_MIN(rows, own->made.length), &own->made);
        own->value = own->made;
    } else if (instruction->operation == FW_DO_TUPLE) {
        own->value = own->made;
        own->value.children = own->operands;
        for (size_t i = 0; i < own->made.child_count; i++) {
            own->operands[i].name = own->made.children[i].name;
        }
    } else if (instruction->operation == FW_DO_FIELD && own->operands->type == FW_STRUCT &&
               own->operands->validity.size == 0) {
        own->value = own->operands->children[instruction->index];
    } else {
        return false;
    }
    own->value.length = rows;
    own->owner = nullptr;
    return true;
}

static bool execute(const fw_machine *machine, workspace *space, size_t number, fw_error *error)
{
    const fw_instruction *instruction = &machine->program->instructions.items[number];
    const size_t *operands = instruction->operands.items;
    slot *own = &space->slots[number];
    for (size_t i = 0; i < instruction->operands.count; i++) {
        own->operands[i] = space->slots[operands[i]].value;
        own->operands[i].name = nullptr;
    }
    if (show(instruction, space->rows, own)) {
        return fw_column_check(&own->made, error);
    }
    fw_column_clear(&own->made);
    own->owner = &own->made;
    bool ok = true;
    if (instruction->operation == FW_DO_INPUT) {
        own->owner = &space->loaded.rows.children[instruction->index];
    } else if (instruction->operation == FW_DO_POSITION) {
        fw_column positions = {FW_INT64, .values = space->loaded.positions};
        fw_column_append_rows(&own->made, &positions, 0, space->rows);
    } else if (instruction->operation == FW_DO_FILTER) {
        ok = filter(space, own, error);
    } else if (instruction->operation == FW_DO_KEEP) {
        keep(&space->slots[operands[0]], &space->slots[operands[1]].runs, own);
    } else if (instruction->operation == FW_DO_CALL) {
        ok = call(machine, instruction, space->rows, own, error);
    } else {
        fw_operate(instruction, own->operands, space->rows, &own->made);
    }
    own->value = *own->owner;
    return ok && fw_column_check(&own->made, error);
}

static void trade_buffers(fw_buffer *a, fw_buffer *b)
{
    fw_buffer held = *a;
    *a = *b;
    *b = held;
}

/* Between columns of one type. Their names stay put. */
static void trade_rows(fw_column *a, fw_column *b)
{
    size_t length = a->length;
    a->length = b->length;
    b->length = length;
    trade_buffers(&a->validity, &b->validity);
    trade_buffers(&a->offsets, &b->offsets);
    trade_buffers(&a->values, &b->values);
    for (size_t i = 0; i < a->child_count; i++) {
        trade_rows(&a->children[i], &b->children[i]);
    }
}

/* The first output that shows the same memory as this one. */
static size_t first_alike(const fw_program *program, const workspace *space, size_t index)
{
    const size_t *outputs = program->outputs.items;
    size_t first = 0;
    while (outputs[first] == FW_NOT_FOUND ||
           space->slots[outputs[first]].owner != space->slots[outputs[index]].owner) {
        first++;
    }
    return first;
}

/* Views are copied first, while what they show is still in place. A trade leaves its owner empty.
 */
static void deliver(const fw_program *program, workspace *space, fw_column *rows)
{
    const size_t *outputs = program->outputs.items;
    size_t count = space->rows;
    fw_column_clear(rows);
    rows->length = count;
    for (size_t i = 0; i < program->outputs.count; i++) {
        if (outputs[i] == FW_NOT_FOUND) {
            rows->children[i].length = count;
        } else if (!space->slots[outputs[i]].owner) {
            fw_column_append_rows(&rows->children[i], &space->slots[outputs[i]].value, 0, count);
        }
    }
    for (size_t i = 0; count && i < program->outputs.count; i++) {
        fw_column *owner = outputs[i] == FW_NOT_FOUND ? nullptr : space->slots[outputs[i]].owner;
        if (owner && owner->length) {
            trade_rows(&rows->children[i], owner);
        } else if (owner) {
            fw_column_append_rows(&rows->children[i],
                                  &rows->children[first_alike(program, space, i)], 0, count);
        }
    }
}

bool fw_machine_run(fw_machine *machine, fw_batch_filler *fill, void *context, fw_batch *batch,
                    fw_error *error)
{
    workspace *space = enter(machine, error);
    if (!space) {
        return false;
    }
    trade_buffers(&batch->block, &space->loaded.block);
    bool ok = fill(context, &space->loaded, error);
    trade_buffers(&batch->block, &space->loaded.block);
    space->rows = space->loaded.rows.length;
    for (size_t i = 0; ok && i < machine->program->instructions.count; i++) {
        ok = execute(machine, space, i, error);
    }
    if (ok) {
        deliver(machine->program, space, &batch->rows);
        trade_buffers(&batch->positions, &space->loaded.positions);
    }
    leave(machine, space);
    return ok && fw_column_check(&batch->rows, error);
}

bool fw_machine_sift(fw_machine *machine, fw_buffer *positions, fw_error *error)
{
    workspace *space = enter(machine, error);
    if (!space) {
        return false;
    }
    space->rows = FW_ITEM_COUNT(uint64_t, *positions);
    trade_buffers(positions, &space->loaded.positions);
    bool ok = true;
    for (size_t i = 0; ok && i < machine->program->sieve_length; i++) {
        ok = execute(machine, space, i, error);
    }
    trade_buffers(positions, &space->loaded.positions);
    leave(machine, space);
    return ok;
}
