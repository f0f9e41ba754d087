package prove

import "github.com/educe-ilp/educe/internal/logic"

// A proof cannot reach the world outside it.
const (
	// silent predicates write to the terminal or change a setting that bears on no answer.
	silent = `write/1 write/2 writeln/1 writeln/2 writeq/1 writeq/2 print/1 print/2 write_canonical/1 write_canonical/2
		write_term/2 write_term/3 nl/0 nl/1 tab/1 tab/2 put_char/1 put_char/2 format/1 format/2 flush_output/0 flush_output/1
		print_message/2 portray_clause/1 portray_clause/2 listing/1 ansi_format/3 debug/3 style_check/1 garbage_collect/0
		abolish_all_tables/0 setrand/1 discontiguous/1`
	forbidden = `halt/0 halt/1 shell/0 shell/1 shell/2 process_create/3 open/3 open/4 close/1 close/2 see/1 seen/0 tell/1 told/0 append/1
		read/1 read/2 read_term/2 read_term/3 get_char/1 get_char/2 read_line_to_string/2 read_line_to_codes/2
		read_file_to_terms/3 read_file_to_string/3 csv_read_file/2 csv_read_file/3 consult/1 ensure_loaded/1 load_files/2
		use_foreign_library/1 load_foreign_library/1 exists_file/1 exists_directory/1 delete_file/1 rename_file/2 copy_file/2
		make_directory/1 delete_directory/1 directory_files/2 working_directory/2 getenv/2 setenv/2
		tcp_socket/1 tcp_connect/2 tcp_connect/3 http_open/3 http_get/3 http_post/4 thread_create/2 thread_create/3`
)

func worldBuiltin(p logic.Pred) builtin {
	switch {
	case listed(p, silent):
		return succeed
	case listed(p, forbidden):
		return func(m *Machine, _ []cell) bool {
			indicator := m.compound("/", m.atom(string(p.Name)), intCell(p.Arity))
			m.raise(m.compound("permission_error", m.atom("call"), m.atom("sandboxed"), indicator))
			return false
		}
	}
	return nil
}
