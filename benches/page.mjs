export const page=()=>{}; export const size=()=>{};
