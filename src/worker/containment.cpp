#include "worker/containment.h"

#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <tuple>

#include "run/process.h"

namespace assay {
namespace {

constexpr std::size_t kibibyte = 1024;

struct Containment {
    LoadedCode* code = nullptr;
    sigjmp_buf exit_point{};
    volatile bool is_inside = false;
    volatile unsigned ticks = 0;
    std::uintptr_t stack_top = 0;
    Stop stop;
};

Containment state;

struct Registers {
    std::uintptr_t instruction;
    std::uintptr_t stack;
};

Registers registers_of(const mcontext_t& machine) {
#ifdef __x86_64__
    return {static_cast<std::uintptr_t>(machine.gregs[REG_RIP]), static_cast<std::uintptr_t>(machine.gregs[REG_RSP])};
#else
    return {machine.pc, machine.sp};
#endif
}

/// A fault inside the C library is put down to the nearest caller in the code under test.
std::uintptr_t culprit(Registers registers, std::uintptr_t accessed) {
    const bool is_stack_exhausted = accessed - registers.stack + (4 * kibibyte) < 64 * kibibyte;
    const bool is_stack_sound = state.stack_top - registers.stack < 1024 * kibibyte && !is_stack_exhausted;
    if (state.code->is_instruction(registers.instruction) || registers.instruction == 0 || !is_stack_sound) {
        return registers.instruction;
    }
    for (std::uintptr_t at = registers.stack; at < state.stack_top; at += sizeof at) {
        const std::uintptr_t word = *reinterpret_cast<const std::uintptr_t*>(at);
        if (state.code->is_instruction(word)) return word - 1;
    }
    return registers.instruction;
}

void on_fault(int signal, siginfo_t* details, void* context) {
    const std::uintptr_t accessed = signal == SIGSEGV ? address_of(details->si_addr) : 0;
    if (signal == SIGSEGV && state.code->admit_write(accessed)) return;
    if (!state.is_inside) {
        if (signal == SIGSYS) leave(Ending::Blocked, "makes a system call that is not allowed", nullptr);
        std::ignore = std::signal(signal, SIG_DFL);
        std::ignore = std::raise(signal);
    }
    state.stop.ending = signal == SIGSYS ? Ending::Blocked : Ending::Crashed;
    state.stop.signal = signal;
    state.stop.accessed = accessed;
    state.stop.instruction = culprit(registers_of(static_cast<ucontext_t*>(context)->uc_mcontext), accessed);
    siglongjmp(state.exit_point, 1);
}

void on_tick(int /*signal*/) {
    constexpr unsigned most_seconds = 3;
    state.ticks = state.ticks + 1;
    if (state.is_inside && state.ticks > most_seconds) leave(Ending::TimedOut, "does not end", nullptr);
}

[[gnu::noinline]] void fill_stack(char fill) {
    std::array<char, 16 * kibibyte> area;
    std::memset(area.data(), fill, area.size());
    asm volatile("" : : "r"(area.data()) : "memory");
}

[[gnu::noinline]] void call_below_buffer(LoadedCode::Caller caller, void** arguments, void* result, int& error_number,
                                         std::optional<char> fill) {
    // Code that overruns an array on its stack damages this, and not the worker's frames.
    std::array<char, 64 * kibibyte> buffer;
    asm volatile("" : : "r"(buffer.data()) : "memory");
    state.stack_top = address_of(buffer.data());
    errno = error_number;
    if (fill) fill_stack(*fill);
    caller(arguments, result);
    error_number = errno;
}

}  // namespace

std::string Stop::describe() const {
    if (!cause.empty() || signal == 0) return cause;
    return signal == SIGSYS ? "makes a system call that is not allowed" : describe_signal(signal);
}

void catch_faults(LoadedCode& code) {
    state.code = &code;
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGSYS, &action, nullptr);
    if (is_sanitized()) return;  // Its own report says more.
    static std::array<char, 256 * kibibyte> spare_stack;
    const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
    sigaltstack(&stack, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(signal, &action, nullptr);
}

void start_watchdog() {
    struct sigaction action{};
    action.sa_handler = on_tick;
    action.sa_flags = SA_RESTART | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGVTALRM, &action, nullptr);
    const itimerval each_second{{1, 0}, {1, 0}};
    setitimer(ITIMER_VIRTUAL, &each_second, nullptr);
}

Stop call_contained(LoadedCode::Caller caller, void** arguments, void* result, int& error_number, std::optional<char> fill) {
    state.ticks = 0;
    if (sigsetjmp(state.exit_point, 0) != 0) {
        state.is_inside = false;
        return std::exchange(state.stop, {});
    }
    state.is_inside = true;
    call_below_buffer(caller, arguments, result, error_number, fill);
    state.is_inside = false;
    return {};
}

bool is_inside_call() {
    return state.is_inside;
}

void leave(Ending ending, std::string_view cause, const void* instruction, std::string_view more) {
    state.stop.ending = ending;
    state.stop.cause.assign(cause).append(more);
    state.stop.instruction = instruction != nullptr ? address_of(instruction) - 1 : 0;
    if (state.is_inside) siglongjmp(state.exit_point, 1);
    write_all(STDERR_FILENO, "a constructor " + state.stop.cause);
    _exit(EXIT_FAILURE);
}

}  // namespace assay
