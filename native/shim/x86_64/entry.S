#include <asm/unistd.h>
#define FUNCTION(name) .globl name; .hidden name; name:
  .text

// The kernel's stack is at a random address, so leave it at once.
  .globl _start
_start:
  lea boot_stack_top(%rip), %rsp
  call start

// Only the syscall instructions between these two labels reach the host.
FUNCTION(untrapped_start)
FUNCTION(host_syscall)
  mov %rdi, %rax
  mov %rsi, %rdi
  mov %rdx, %rsi
  mov %rcx, %rdx
  mov %r8, %r10
  mov %r9, %r8
  mov 8(%rsp), %r9
  syscall
  ret
FUNCTION(resume_context)
  mov %rdi, %rsp
FUNCTION(return_from_signal)
  mov $__NR_rt_sigreturn, %eax
  syscall
  ud2
FUNCTION(untrapped_end)

// Called as a syscall is made. It runs on the thread's private stack, so it leaves no trace on the guest's.
FUNCTION(fast_door)
  mov %rsp, %rcx
  mov current(%rip), %r11
  mov 8(%r11), %rsp
  push %rcx
  push %r9
  push %r8
  push %r10
  push %rdx
  push %rsi
  push %rdi
  push %rax
  mov %rsp, %rdi
  call enter_by_door
  mov %rax, %rcx
  mov %rdx, %r11
  pop %rax
  pop %rdi
  pop %rsi
  pop %rdx
  pop %r10
  pop %r8
  pop %r9
  pop %rsp
  test %r11, %r11
  jnz 1f
  mov %rcx, %rax
  ret
  // A signal handler needs every register, which only a trap saves.
1:syscall
  ret

// call_on_stack(argument, function, stack): the function never returns.
FUNCTION(call_on_stack)
  mov %rdx, %rsp
  call *%rsi

// swap_stacks(save_to, load_from): keeps what the C ABI says that a call keeps.
FUNCTION(swap_stacks)
  push %rbp
  push %rbx
  push %r12
  push %r13
  push %r14
  push %r15
  sub $8, %rsp
  stmxcsr (%rsp)
  fnstcw 4(%rsp)
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  ldmxcsr (%rsp)
  fldcw 4(%rsp)
  add $8, %rsp
  pop %r15
  pop %r14
  pop %r13
  pop %r12
  pop %rbx
  pop %rbp
  ret

FUNCTION(enter_program)
  mov %rsi, %rsp
  mov %rdi, %r11
  .irp register, eax, ebx, ecx, edx, esi, edi, ebp, r8d, r9d, r10d, r12d, r13d, r14d, r15d
  xor %\register, %\register
  .endr
  jmp *%r11

// A fault between these two labels resumes at the second.
FUNCTION(guarded_start)
FUNCTION(guarded_copy)
  mov %rdx, %rcx
  rep movsb
  xor %eax, %eax
  ret
FUNCTION(guarded_string_length)
  xor %eax, %eax
1:cmpb $0, (%rdi,%rax)
  je 2f
  inc %rax
  cmp %rsi, %rax
  jb 1b
2:ret
FUNCTION(guarded_failure)
  mov $-1, %rax
  ret

FUNCTION(memcpy)
  mov %rdi, %rax
  mov %rdx, %rcx
  rep movsb
  ret

FUNCTION(memset)
  mov %rdi, %r8
  mov %esi, %eax
  mov %rdx, %rcx
  rep stosb
  mov %r8, %rax
  ret

  .bss
  .balign 16
  .skip 16384
boot_stack_top:
